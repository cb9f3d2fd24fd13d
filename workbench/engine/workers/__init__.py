"""Running functions in processes that can be killed, so that no fit can freeze or crash us."""
