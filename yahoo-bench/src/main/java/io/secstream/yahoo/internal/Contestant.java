package io.secstream.yahoo.internal;

import io.secstream.yahoo.internal.app.AppPipeline;
import io.secstream.yahoo.internal.storm.StormPipeline;
import io.secstream.yahoo.internal.storm.Tuning;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import java.util.Locale;

/** SecStream and its two baselines. */
enum Contestant {
  STORM,
  PLAIN,
  SECSTREAM;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Only Storm is tuned: SecStream runs as it comes. */
  Pipeline start(Venue venue, Tuning tuning) {
    return this == STORM
        ? new StormPipeline(venue, tuning)
        : new AppPipeline(venue, /* plaintext= */ this == PLAIN);
  }
}
