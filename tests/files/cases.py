"""What the tests of --io share."""
from adapters import profiled

FILES = ["-o", "run.xml,files-csv:files.csv"]


class Case(profiled.Case):
    def own_files(self):
        """The rows of files-csv by name, for the test's folder and for the rows that are no path."""
        names = {row["file"].removeprefix(f"{self.folder}/"): row for row in self.rows("files.csv")}
        return {name: row for name, row in names.items() if not name.startswith("/")}

    def written(self):
        return {name: int(row["bytes_written"]) for name, row in self.own_files().items() if int(row["bytes_written"])}
