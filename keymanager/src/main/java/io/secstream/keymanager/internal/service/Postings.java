package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.GroupPostings;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import java.util.List;
import java.util.Optional;

/** Verifies what members have posted to the history service, and acts on it. */
final class Postings {

  private final Parts parts;
  private final KeyStore store;
  private final RecipientGroups groups;

  Postings(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.groups = parts.recipientGroups();
  }

  /** Throws {@link HistoryException} if the service does not give them. */
  void collect(App app) {
    List<StoredRecipientGroup> known = store.call(() -> groups.of(app.name()));
    if (known.isEmpty() || !parts.history().isConfigured()) {
      return;
    }
    GroupPostings posted =
        parts
            .history()
            .call(
                app.name(),
                HistoryRoute.POSTINGS,
                Nothing.getDefaultInstance(),
                HistoryLink.PATIENCE);
    for (StoredRecipientGroup group : known) {
      AccessGraph before = RecipientGroups.graphOf(group);
      AccessGraph graph = before;
      for (GroupPosting posting : posted.getPostingsList()) {
        if (posting.getGroup().equals(before.name())) {
          graph = graph.ifItCounts(posting).orElse(graph);
        }
      }
      if (!graph.charter().equals(before.charter()) || !graph.vouches().equals(before.vouches())) {
        keep(app, group, graph);
      }
    }
  }

  /** If the group has changed meanwhile, the postings come again in the next round. */
  private void keep(App app, StoredRecipientGroup group, AccessGraph graph) {
    boolean someoneLeft =
        graph.charter().getDepartedCount() > group.getCharter().getDepartedCount();
    Optional<RecipientGroups.FreshKey> key =
        someoneLeft ? Optional.of(RecipientGroups.FreshKey.random()) : Optional.empty();
    store.run(
        () -> {
          if (groups.find(app.name(), graph.name()).equals(Optional.of(group))) {
            key.ifPresentOrElse(
                fresh -> groups.rekey(group, graph, fresh, Caller.SERVER),
                () -> groups.grow(group, graph, Caller.SERVER));
          }
        });
  }
}
