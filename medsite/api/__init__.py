"""The REST API. It calls the same actions as the pages, under the same roles."""
