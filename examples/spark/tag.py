"""Tag JSONL on Apache Spark: spark-submit tag.py MODEL INPUT OUTPUT [COMMAND]

Each partition is piped through one `marginalia tag` process. Every executor needs Node and the `marginalia` command,
or whatever COMMAND names.
"""
import os
import shlex
import sys

from pyspark import SparkContext, SparkFiles

model, source, target = sys.argv[1:4]
command = sys.argv[4] if len(sys.argv) > 4 else "marginalia"

with SparkContext(appName="marginalia-tag") as spark:
    spark.addFile(model)
    name = os.path.basename(model)
    # On a cluster, Spark puts added files in each executor's working folder.
    path = SparkFiles.get(name) if spark.master.startswith("local") else name
    tagger = f"{command} tag -m {shlex.quote(path)} --from jsonl -"
    spark.textFile(source).pipe(tagger, checkCode=True).saveAsTextFile(target)
