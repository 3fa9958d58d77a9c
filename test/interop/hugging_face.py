"""Loads an export with `datasets`, or trains on it with `transformers`, and prints what was found as JSON."""

import contextlib
import json
import sys

from datasets import load_dataset

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
IGNORED = -100


def folder(path):
    return {name: rows.to_list() for name, rows in load_dataset(path).items()}


def train(train_file, validation_file, output):
    """Reads the files as transformers' run_ner.py does: by their extension, with the tags of the training part."""
    import transformers

    extension = train_file.rsplit(".", 1)[-1]
    assert extension in ("csv", "json")
    parts = load_dataset(extension, data_files={"train": train_file, "validation": validation_file})
    names = sorted({tag for tags in parts["train"]["ner_tags"] for tag in tags})

    transformers.set_seed(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForTokenClassification.from_pretrained(MODEL, id2label=dict(enumerate(names)))

    def encode(row):
        pieces = tokenizer(row["tokens"], is_split_into_words=True, truncation=True)
        words = pieces.word_ids()
        labels = [
            IGNORED if word in (None, before) else names.index(row["ner_tags"][word])
            for before, word in zip([None, *words], words)
        ]
        return {**pieces, "labels": labels}

    encoded = parts.map(encode)
    trainer = transformers.Trainer(
        model,
        transformers.TrainingArguments(output, max_steps=20, learning_rate=5e-4, save_strategy="no", report_to=[]),
        data_collator=transformers.DataCollatorForTokenClassification(tokenizer),
        train_dataset=encoded["train"],
    )
    trainer.train()
    scores, gold, _ = trainer.predict(encoded["validation"])
    tags = [
        [names[guess] for guess, label in zip(guesses, labels) if label != IGNORED]
        for guesses, labels in zip(scores.argmax(-1), gold)
    ]
    return {"names": names, "tags": tags}


if __name__ == "__main__":
    command = {each.__name__: each for each in (folder, train)}[sys.argv[1]]
    with contextlib.redirect_stdout(sys.stderr):
        found = command(*sys.argv[2:])
    json.dump(found, sys.stdout)
