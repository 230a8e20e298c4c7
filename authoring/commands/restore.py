from argparse import Namespace

from authoring.backups.restoring import restore_backup


def run(options: Namespace) -> None:
    if safety_copy := restore_backup(options.file, replace=options.replace):
        print(f"What was here before is in {safety_copy}.")
    print(f"Restored {options.file}. Restart any server or worker that is running.")
