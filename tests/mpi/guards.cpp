// Every way to make a nestlog::scope, and an exception through two of them.
#include <nestlog.hpp>
#include <string>
#include <vector>

static void fail()
{
    nestlog::scope outer("outer");
    NESTLOG_SCOPE("inner");
    throw 1;
}

int main()
{
    nestlog_init(MPI_COMM_NULL);
    try {
        fail();
    } catch (int) {
        nestlog::scope caught("caught");
    }
    const char *pointer = "name";
    char array[16] = "name";
    std::vector<char> unended = {'n', 'a', 'm', 'e'};
    {
        nestlog::scope by_pointer(pointer);
    }
    {
        nestlog::scope by_array(array);
    }
    {
        nestlog::scope by_range(unended);
    }
    {
        nestlog::scope by_temporary(std::string("na") + "me");
    }
    {
        nestlog::scope by_id(nestlog_event("name"));
    }
    {
        nestlog::scope by_stage(nestlog::stage(std::string("phase")));
    }
    return nestlog_finalize();
}
