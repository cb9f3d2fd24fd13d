"""Finding, fitting, drawing and scoring models. Nothing here knows of Qt."""
