package io.secstream.history.internal.share;

import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.history.internal.keys.ReadingKeys;
import io.secstream.history.internal.keys.ResultKey;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.secret.GroupSeals;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.GroupRequest;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * One with whom an app's results are shared. It needs its own key and the service, and no more. Not
 * thread-safe.
 */
public final class Recipient implements HistoryKeys {
  private static final int ATTEMPTS = 4;

  private final RecipientKey key;
  private final String app;
  private final HistoryClient service;
  private final Map<String, AfghPrivateKey> byScope = new HashMap<>();

  public Recipient(RecipientKey key, String app, HistoryAddress address, Clock clock) {
    this.key = key;
    this.app = app;
    this.service = new HistoryClient(address, () -> key.pass(app, clock.millis()));
  }

  public HistoryClient service() {
    return service;
  }

  @Override
  public List<KeptContract> contracts() {
    return List.of();
  }

  @Override
  public Optional<ZoneId> zone() {
    return Optional.empty();
  }

  @Override
  public ReadingKeys ofReadings(Part part) {
    throw Problem.FORBIDDEN.because("readings are never shared");
  }

  @Override
  public ResultKey ofResults(Part part) {
    return ofScope(part.getShelf());
  }

  /**
   * Its own key or a group's, whichever the service re-encrypts the scope to. Throws if there is no
   * grant.
   */
  public ResultKey ofScope(String scope) {
    return ResultKey.ofRecipient(byScope.computeIfAbsent(scope, this::fetch));
  }

  /**
   * Asks again for the key of each scope that it has read, and says whether one has changed. If so,
   * what failed to open may have been re-encrypted to the new one.
   */
  public boolean refresh() {
    boolean changed = false;
    for (Map.Entry<String, AfghPrivateKey> scope : byScope.entrySet()) {
      AfghPrivateKey now = fetch(scope.getKey());
      changed |= !scope.setValue(now).publicKey().equals(now.publicKey());
    }
    return changed;
  }

  /** Lets another join a group that this one is in. */
  public void vouchFor(String group, Card newcomer) {
    post(
        group,
        (graph, wire) ->
            GroupPosting.newBuilder()
                .setVouch(key.vouch(graph.charter().getGroup(), newcomer))
                .setKey(
                    GroupSeals.seal(graph.charter(), keyOf(graph, wire), newcomer.publicKey())
                        .setMember(newcomer.signer())));
  }

  /** Returns those who leave with it, since nobody else vouches for them. */
  public List<Card> leave(String group) {
    AccessGraph before =
        post(
            group,
            (graph, wire) ->
                GroupPosting.newBuilder().setDeparture(key.departure(graph.charter().getGroup())));
    AccessGraph rest = before.without(List.of(key.card().signer()));
    return before.members().stream()
        .filter(member -> !rest.has(member.signer()) && !member.equals(key.card()))
        .toList();
  }

  /** Returns the graph before the posting. */
  private AccessGraph post(
      String group, BiFunction<AccessGraph, GroupGraph, GroupPosting.Builder> posting) {
    for (int attempt = 1; ; attempt++) {
      GroupGraph wire =
          service.call(HistoryRoute.GROUP, GroupRequest.newBuilder().setGroup(group).build());
      AccessGraph graph = check(wire);
      if (!graph.name().equals(group)) {
        throw Problem.FAILED.because(
            "the history service has sent the charter of another group than '" + group + "'");
      }
      try {
        service.call(HistoryRoute.POST, posting.apply(graph, wire).setGroup(group).build());
        return graph;
      } catch (HistoryException e) {
        if (e.problem() != Problem.STALE || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private AfghPrivateKey fetch(String scope) {
    GroupGraph wire =
        service.call(HistoryRoute.GROUP, GroupRequest.newBuilder().setShelf(scope).build());
    return wire.hasCharter() ? keyOf(check(wire), wire) : key.opening();
  }

  private AccessGraph check(GroupGraph wire) {
    AccessGraph graph = AccessGraph.checked(wire);
    if (!graph.charter().getGroup().getApp().equals(app)
        || !graph.member(key.card().signer()).equals(key.card())) {
      throw Problem.FAILED.because(
          "the history service has sent a group of another app, or with another card for this key");
    }
    return graph;
  }

  private AfghPrivateKey keyOf(AccessGraph graph, GroupGraph wire) {
    return wire.getKeysList().stream()
        .findFirst()
        .flatMap(own -> GroupSeals.open(graph.charter(), own, key.opening()))
        .orElseThrow(
            () ->
                Problem.UNAVAILABLE.because(
                    "the service has no secret for '%s' that matches the public key of group '%s'; the key manager seals one within seconds if it runs"
                        .formatted(key.card().name(), graph.name())));
  }
}
