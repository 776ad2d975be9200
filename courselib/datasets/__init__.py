"""The data that come with the course. data/README.md gives their sources and licences."""
