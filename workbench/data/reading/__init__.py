"""Tables as people save them: delimited text, gzip, workbooks and pasted cells."""
