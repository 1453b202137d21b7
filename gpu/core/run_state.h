#pragma once

namespace evoscope {

/// A run is Following while another program writes its file.
enum class RunState { Loading, Running, Paused, Finished, Following, Failed };

}
