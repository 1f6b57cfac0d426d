"""Who is who: which stored chat an export is, and which of its members each sender is."""
