package io.secstream.cli.internal.results;

import io.secstream.protocol.internal.result.Result;
import java.util.List;
import java.util.Optional;

/** A place on the trusted side that takes results, and remembers how far it has got. */
public interface ResultSink extends AutoCloseable {
  /** Where the results go, for messages. */
  String place();

  /** The last that was delivered. */
  Optional<String> bookmark();

  /**
   * Hears that Kafka no longer has the results after the bookmark, and says if it takes later ones
   * all the same.
   */
  default boolean acceptGap() {
    return false;
  }

  /** After a crash the sink has both the results and the bookmark, or neither. */
  void deliver(List<Result> results, String bookmark);

  @Override
  void close();
}
