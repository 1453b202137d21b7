#pragma once

#include <QString>

namespace evoscope {

/// As the form shows it: "No road" for no_road.
QString labelOfKey(QString key);

/// A message that was written for the command line, with the form's words in place of its KEY=VALUE and its options.
QString inWindowWords(QString message);

}
