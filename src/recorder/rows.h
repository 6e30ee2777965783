/* What the tables are kept in. A recording points into them. */
#ifndef CLEXPLORE_RECORDER_ROWS_H
#define CLEXPLORE_RECORDER_ROWS_H

#include "recorder/instructions.h"

#include <deque>

namespace recorder
{

constexpr uint32_t NONE = RECORDED_NONE;

template <typename Row> uint32_t append(std::vector<Row> &table, const Row &row)
{
    table.push_back(row);
    return static_cast<uint32_t>(table.size() - 1);
}

class Texts
{
  public:
    const char *keep(StringRef text)
    {
        return kept.emplace_back(text.str()).c_str();
    }

  private:
    std::deque<std::string> kept;
};

} // namespace recorder

#endif
