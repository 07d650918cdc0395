"""The words of the field, kept as data in the TOML files of this folder."""

from hydroreport.vocabulary.topics import meanings, topic, word_set

__all__ = ["meanings", "topic", "word_set"]
