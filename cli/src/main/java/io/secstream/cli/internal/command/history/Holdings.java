package io.secstream.cli.internal.command.history;

import io.secstream.cli.internal.results.HistorySink;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.wire.HistoryKeyState;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ScopeState;
import io.secstream.protocol.internal.wire.StoredPart;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an app keeps by the key manager's word, and what the service has stored of it. */
record Holdings(HistoryReply known, Inventory inventory) {
  /** With {@code catchUp}, the service first stores all that the cloud stages have sent. */
  static Holdings of(Owner owner, boolean catchUp) {
    Inventory inventory =
        owner
            .service()
            .call(
                HistoryRoute.INVENTORY, InventoryRequest.newBuilder().setCatchUp(catchUp).build());
    // Asked second, the key manager knows every key that a part is under.
    return new Holdings(owner.refresh(), inventory);
  }

  String app() {
    return known.getApp();
  }

  /** The streams, and then the results, with those that have no entries. */
  List<String> shelves() {
    return Stream.of(
            streams(),
            known.getScopesList().stream().map(ScopeState::getName),
            inventory.getPartsList().stream().map(part -> part.getPart().getShelf()))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  boolean isStream(String shelf) {
    return streams().anyMatch(shelf::equals);
  }

  List<StoredPart> partsOf(String shelf) {
    return inventory.getPartsList().stream()
        .filter(part -> part.getPart().getShelf().equals(shelf))
        .toList();
  }

  /** Empty for a key that is destroyed or lost, and with encryption off. */
  Optional<HistoryKeyState> keyOf(Part part) {
    return known.getKeysList().stream().filter(key -> key.getKey() == part.getKey()).findFirst();
  }

  /** Why entries may be missing. */
  List<String> warnings() {
    return Stream.concat(
            inventory.getWarningsList().stream(), HistorySink.lossIn(inventory).stream())
        .toList();
  }

  /** Refuses an app that keeps nothing, and never has. */
  Holdings requireAny() {
    if (shelves().isEmpty()) {
      throw new UsageException(
          "app %s keeps no history; add a 'history' section to it, and run 'secstream upgrade'"
              .formatted(app()));
    }
    return this;
  }

  private Stream<String> streams() {
    return known.getContractsList().stream().map(kept -> kept.getContract().getStream());
  }
}
