/* The scenes are a library, because an executable with a sanitizer defines `write` and its kin for itself. */
int play(int argc, char **argv);

int main(int argc, char **argv)
{
    return play(argc, argv);
}
