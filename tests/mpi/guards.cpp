// Every way to make a nestlog::scope, and an exception through two of them.
#include <nestlog.hpp>
#include <string>
#include <vector>

void guard_while_disabled();

template <int A, int B> static nestlog_id with_commas()
{
    return nestlog_event("name");
}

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
    nestlog_begin(with_commas<1, 2>());
    nestlog_flops(with_commas<1, 2>());
    nestlog_add(nestlog_counter("count", nullptr), with_commas<1, 2>());
    nestlog_end(with_commas<1, 2>());
    guard_while_disabled();
    return nestlog_finalize();
}
