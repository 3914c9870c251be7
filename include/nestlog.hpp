// nestlog for C++11 and later: all of nestlog.h, and guards that end an event however its block is left.
#ifndef NESTLOG_HPP
#define NESTLOG_HPP

#include "nestlog.h"

namespace nestlog
{
// Two sets of symbols, or else the linker would pick one for all files of a program that disables only some.
#ifdef NESTLOG_DISABLE
inline namespace disabled
#else
inline namespace enabled
#endif
{

// For a std::string, a std::string_view, or anything else with data() and size().
template <class Text> auto event(const Text &name) noexcept -> decltype((void)name.data(), nestlog_id())
{
    return nestlog_register(NESTLOG_EVENT, name.data(), name.size(), nullptr);
}

template <class Text> auto stage(const Text &name) noexcept -> decltype((void)name.data(), nestlog_id())
{
    return nestlog_register(NESTLOG_STAGE, name.data(), name.size(), nullptr);
}

inline nestlog_id event(const char *name) noexcept
{
    return nestlog_event(name);
}

inline nestlog_id stage(const char *name) noexcept
{
    return nestlog_stage(name);
}

// nestlog::scope timed("level " + std::to_string(level));
//
// A name is looked up each time. In a hot loop pass an id, or use NESTLOG_SCOPE for a literal.
class scope
{
  public:
    explicit scope(nestlog_id id) noexcept : id_(id)
    {
        nestlog_begin(id_);
    }

    template <class Text, class = decltype(event(*static_cast<const Text *>(nullptr)))>
    explicit scope(const Text &name) noexcept : scope(event(name))
    {
    }

    ~scope()
    {
        nestlog_end(id_);
    }

    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;

  private:
    nestlog_id id_;
};

} // namespace enabled
} // namespace nestlog

#endif
