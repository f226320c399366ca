"""What the lab found, for people: a terminal table, a spreadsheet and a web page, from one description."""
