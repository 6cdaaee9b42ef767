package io.secstream.keymanager.internal.service;

import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.wire.ReleaseRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks history what it still has under a key that is to be destroyed. */
record StoredNeeds(HistoryLink history) {
  /** The service then takes nothing more from the trusted tier under the key. Silence is a need. */
  List<String> of(App app, long key, Duration patience) {
    List<StoredPart> parts;
    try {
      parts =
          history
              .call(
                  app.name(),
                  HistoryRoute.RELEASE,
                  ReleaseRequest.newBuilder().setKey(key).build(),
                  patience.plus(HistoryLink.PATIENCE))
              .getPartsList();
    } catch (HistoryException e) {
      return List.of("whatever history has under it, which is unknown, since " + e.getMessage());
    }
    Map<List<String>, Long> counts = new LinkedHashMap<>();
    for (StoredPart part : parts) {
      counts.merge(
          List.of(part.getPart().getShelf(), part.getPart().hasResults() ? "result" : "reading"),
          part.getEntries(),
          Long::sum);
    }
    return counts.entrySet().stream()
        .map(
            count ->
                "%s of '%s' in history; run 'secstream history rekey %s'"
                    .formatted(
                        Words.counted(count.getValue(), count.getKey().get(1)),
                        count.getKey().get(0),
                        app.name()))
        .toList();
  }
}
