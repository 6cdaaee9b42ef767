package io.secstream.history.internal.service;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.Deletion;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.HistoryRoute.Standing;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.EntryCount;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.SelectRequest;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The history service apart from its network. It holds no key that decrypts. Thread-safe. */
final class HistoryService {
  /** Answers a call's bytes with one message, or with a run of them. */
  interface Answering {
    void answer(Bearer bearer, byte[] request, Consumer<MessageLite> answers)
        throws InvalidProtocolBufferException;
  }

  record Endpoint(HistoryRoute<?, ?> route, Answering answering) {}

  private final Map<String, Endpoint> endpoints = new HashMap<>();
  private final Database database;
  private final Intake intake;
  private final Clock clock;
  private final Policies policies;
  private final Memberships memberships;

  HistoryService(Database database, Intake intake, Clock clock) {
    this.database = database;
    this.intake = intake;
    this.clock = clock;
    this.policies = new Policies(database, clock);
    this.memberships = new Memberships(policies);
    endpoints.put(
        HistoryRoute.SELECT.path(),
        new Endpoint(
            HistoryRoute.SELECT,
            (bearer, bytes, answers) -> select(bearer, SelectRequest.parseFrom(bytes), answers)));
    on(HistoryRoute.INVENTORY, this::inventory);
    on(HistoryRoute.ENTRIES, this::entries);
    on(HistoryRoute.GROUP, memberships::describe);
    on(HistoryRoute.POST, memberships::post);
    on(HistoryRoute.POSTINGS, (keyManager, nothing) -> memberships.pending(keyManager.app()));
    on(HistoryRoute.ORDER, (owner, request) -> writer(owner).order(request));
    on(HistoryRoute.PLACE, (owner, request) -> writer(owner).place(request));
    on(HistoryRoute.REKEY, (owner, request) -> count(writer(owner).rekey(request)));
    on(HistoryRoute.KEEP, (owner, request) -> count(writer(owner).keep(request)));
    on(
        HistoryRoute.DROP,
        (owner, request) ->
            count(new Deletion(database, owner.app(), request.getShelf()).drop(request)));
    on(
        HistoryRoute.RELEASE,
        (keyManager, request) -> {
          intake.catchUp(keyManager.app());
          return writer(keyManager).release(request.getKey());
        });
    on(
        HistoryRoute.POLICY,
        (keyManager, policy) -> {
          policies.replace(keyManager.app(), policy);
          return Nothing.getDefaultInstance();
        });
  }

  Optional<Endpoint> endpoint(String path) {
    return Optional.ofNullable(endpoints.get(path));
  }

  /** Deletes what has outlasted its retention. */
  void expire() {
    policies.expire();
  }

  private Inventory inventory(Bearer bearer, InventoryRequest request) {
    String shelf = request.getShelf();
    Predicate<String> named = name -> shelf.isEmpty() || shelf.equals(name);
    Optional<Grants> grants = grantsOf(bearer);
    if (grants.isPresent()) {
      if (!shelf.isEmpty()) {
        grants.get().require(shelf);
      }
      return reader(bearer).inventory(named.and(grants.get()::cover)).toBuilder()
          .clearBookmark()
          .clearWarnings()
          .build();
    }
    if (request.getCatchUp()) {
      intake.catchUp(bearer.app());
    }
    return reader(bearer).inventory(named).toBuilder()
        .addAllWarnings(intake.problem(bearer.app()).stream().toList())
        .build();
  }

  private void select(Bearer bearer, SelectRequest request, Consumer<MessageLite> answers) {
    Optional<Grants> grants = grantsOf(bearer);
    grants.ifPresent(own -> own.require(request.getShelf()));
    reader(bearer)
        .select(
            request,
            part -> {
              Optional<Reencryption> sharing = grants.map(own -> own.of(part));
              return found -> answers.accept(sharing.map(token -> token.of(found)).orElse(found));
            });
    answers.accept(Found.newBuilder().setEnd(true).build());
  }

  private Entries entries(Bearer bearer, EntriesRequest request) {
    Optional<Grants> grants = grantsOf(bearer);
    grants.ifPresent(own -> own.require(request.getShelf()));
    Entries stored = reader(bearer).entries(request);
    if (grants.isEmpty()) {
      return stored;
    }
    Map<Long, Reencryption> byPart = new HashMap<>();
    stored
        .getPartsList()
        .forEach(part -> byPart.put(part.getId(), grants.get().of(part.getPart())));
    return stored.toBuilder()
        .clearEntries()
        .addAllEntries(
            stored.getEntriesList().stream()
                .map(entry -> requireNonNull(byPart.get(entry.getPart())).of(entry))
                .toList())
        .build();
  }

  /** Empty for the owner, who needs none. */
  private Optional<Grants> grantsOf(Bearer bearer) {
    return bearer.standing() == Standing.RECIPIENT
        ? Optional.of(memberships.grantsOf(bearer))
        : Optional.empty();
  }

  private HistoryReader reader(Bearer bearer) {
    return new HistoryReader(database, bearer.app());
  }

  private HistoryWriter writer(Bearer bearer) {
    return new HistoryWriter(database, bearer.app(), clock);
  }

  private static EntryCount count(long entries) {
    return EntryCount.newBuilder().setEntries(entries).build();
  }

  private <Q extends MessageLite, A extends MessageLite> void on(
      HistoryRoute<Q, A> route, BiFunction<Bearer, Q, A> job) {
    endpoints.put(
        route.path(),
        new Endpoint(
            route,
            (bearer, bytes, answers) ->
                answers.accept(job.apply(bearer, route.request().parseFrom(bytes)))));
  }
}
