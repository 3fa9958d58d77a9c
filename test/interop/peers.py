"""Reads an export with another tool, and prints what that tool found as JSON."""

import json
import sys


def docbin(path):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    return [
        {"text": doc.text, "spans": [[ent.start_char, ent.end_char, ent.label_] for ent in doc.ents]}
        for doc in DocBin().from_disk(path).get_docs(Vocab())
    ]


def words(path):
    import conllu

    with open(path, encoding="utf-8") as file:
        return [
            [[token["form"], token["upos"]] for token in sentence if isinstance(token["id"], int)]
            for sentence in conllu.parse_incr(file)
        ]


def entities(path):
    from seqeval.metrics.sequence_labeling import get_entities

    with open(path, encoding="utf-8") as file:
        return [
            ["".join(record["tokens"][first : last + 1]), label]
            for record in map(json.loads, file)
            for label, first, last in get_entities(record["ner_tags"])
        ]


def scores(path, strict_scheme=None):
    from seqeval import scheme
    from seqeval.metrics import classification_report

    with open(path, encoding="utf-8") as file:
        gold, guessed = json.load(file)
    options = {"mode": "strict", "scheme": getattr(scheme, strict_scheme)} if strict_scheme else {}
    return classification_report(gold, guessed, output_dict=True, zero_division=0, **options)


if __name__ == "__main__":
    command = {each.__name__: each for each in (docbin, words, entities, scores)}[sys.argv[1]]
    json.dump(command(*sys.argv[2:]), sys.stdout, default=float)
