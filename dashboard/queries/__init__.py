"""What the pages show, as plain data. A withheld word is dropped here, before any page sees it."""
