"""The joining of the page's modules, which must change none of their code."""
from support.harness import SOURCE, Case

MODULE = """
const pattern = "src/*.c"; // neither is a comment
const address = `a // b
    c`;
/** What follows stays. */
"""


class Embed(Case):
    def test_only_imports_and_exports_go(self):
        (self.folder / "style.css").write_text('a::before { content: "\\25b8 `${b}`"; }')
        (self.folder / "first.js").write_text(f"export const one = 1;{MODULE}")
        (self.folder / "main.js").write_text('import {\n  one\n} from "./first.js";\nrun(one);\n')
        self.run_here("cmake", f"-DFOLDER={self.folder}", "-DENTRY=main.js", "-DARRAY=page", "-DOUTPUT=page.c",
                      "-P", SOURCE / "cmake/EmbedPage.cmake")
        script = bytes(int(byte, 0) for byte in self.read("page.c").partition("{")[2].split(",")[:-1]).decode()
        style = 'const STYLE = `a::before { content: "\\\\25b8 \\`\\${b}\\`"; }`;'
        self.assertEqual(script, f'"use strict";\n{{\n{style}\nconst one = 1;{MODULE}\nrun(one);\n}}\n')
