"""The pages that a browser loads. They hold no data: their scripts ask the API for it."""
