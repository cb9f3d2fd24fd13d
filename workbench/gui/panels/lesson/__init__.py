"""The sidebar's card in which a lesson is followed and written."""
