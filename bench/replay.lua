-- Sends the NUL-separated requests of a file in a circle, and ends with one line of JSON.

local requests, sent = {}, 0

function init(arguments)
  for request in assert(io.open(arguments[1], "rb")):read("*a"):gmatch("(%Z+)%z") do
    requests[#requests + 1] = request
  end
  -- A collection over this many strings would show up as the server's latency.
  collectgarbage()
  collectgarbage("stop")
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = 0
  for _, count in pairs(summary.errors) do
    errors = errors + count
  end
  print(string.format('{"requests": %d, "seconds": %f, "p99_milliseconds": %f, "errors": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3, errors))
end
