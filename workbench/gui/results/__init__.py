"""The Scores, Confusion and Curves tabs, and the `Scoreboard` that they show."""
