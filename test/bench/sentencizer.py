"""Prints, for each text in a JSON list, the sentences that spaCy's sentencizer finds."""
import json
import sys

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("sentencizer")
with open(sys.argv[1], encoding="utf8") as file:
    print(json.dumps([[sentence.text for sentence in doc.sents] for doc in nlp.pipe(json.load(file))]))
