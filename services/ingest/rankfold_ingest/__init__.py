"""The one door for writes: readers, validation, receipts and the desk."""
