from argparse import Namespace

from authoring.backups.writing import write_backup


def run(options: Namespace) -> None:
    write_backup(options.file)
    print(f"Wrote {options.file}. It holds learners’ data and the secret key, so keep it private.")
