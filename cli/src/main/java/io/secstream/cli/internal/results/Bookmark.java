package io.secstream.cli.internal.results;

import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far a sink has got.
 *
 * @param log Kafka's id of the results topic, which tells an app from an earlier one of its name
 * @param offset the first that has not been delivered
 */
record Bookmark(String log, long offset) {
  private static final Pattern TEXT = Pattern.compile("([\\w-]+):(\\d{1,18})");

  /** Empty unless the text is a bookmark in this log. */
  static Optional<Bookmark> parse(String text, String log) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches() && parts.group(1).equals(log)
        ? Optional.of(new Bookmark(log, Long.parseLong(parts.group(2))))
        : Optional.empty();
  }

  /** The id of an app's results topic. */
  static String logOf(KafkaAccess kafka, String app) {
    try (Catalogue catalogue = new Catalogue(kafka)) {
      return catalogue.idOf(Topic.results(app));
    }
  }

  String toText() {
    return log + ":" + offset;
  }
}
