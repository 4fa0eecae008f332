"""The local web page and its JSON routes. It needs the extra `web`."""
