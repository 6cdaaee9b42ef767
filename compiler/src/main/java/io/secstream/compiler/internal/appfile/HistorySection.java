package io.secstream.compiler.internal.appfile;

import io.secstream.api.History;
import java.util.List;

/** Reads one entry of {@code history}. */
final class HistorySection {
  static final List<String> KEYS = List.of("retention", "step");

  private HistorySection() {}

  static History read(YamlMap.Entry entry) {
    if (entry.value().isNull()) {
      return History.forever();
    } else if (!entry.value().isMap()) {
      throw entry
          .value()
          .problem(
              "the history of '%s' must be a map such as {retention: 400d}, or {}"
                  .formatted(entry.name()));
    }
    YamlMap settings = entry.value().map();
    settings.allowOnly(KEYS);
    History kept =
        settings
            .optional("retention")
            .map(span -> span.attempt(() -> History.keptFor(span.duration())))
            .orElse(History.forever());
    return settings
        .optional("step")
        .map(step -> step.attempt(() -> kept.withStep(step.duration())))
        .orElse(kept);
  }
}
