"""Other formats to a course folder. An importer gives a `Material`; `writer` does the rest."""
