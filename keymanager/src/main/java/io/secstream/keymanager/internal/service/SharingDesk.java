package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.GrantRequest;
import io.secstream.protocol.internal.wire.MembersRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import io.secstream.protocol.internal.wire.UnshareRequest;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Answers operators who grant and revoke scopes, and who add and remove members. */
final class SharingDesk {
  private final Parts parts;
  private final KeyStore store;
  private final Grants grants;
  private final RecipientGroups groups;
  private final Policies policies;
  private final Postings postings;

  SharingDesk(Parts parts, Policies policies, Postings postings) {
    this.parts = parts;
    this.store = parts.store();
    this.grants = parts.grants();
    this.groups = parts.recipientGroups();
    this.policies = policies;
    this.postings = postings;
  }

  Report grant(Caller caller, GrantRequest request) {
    App app = app(request.getApp());
    StoredGrant.Builder grant =
        StoredGrant.newBuilder().setApp(app.name()).setScope(request.getScope());
    if (request.hasCard()) {
      grant.setCard(Card.checked(request.getCard()).signed());
    } else {
      grant.setGroup(request.getGroup());
    }
    boolean anew =
        store.call(
            () -> {
              parts.scopes().require(app.name(), request.getScope());
              boolean absent = !isGranted(grant.build());
              if (absent) {
                grants.add(grant, caller.actor());
              }
              return absent;
            });
    return conclude(
        app,
        Report.newBuilder()
            .addLines(
                "Scope '%s' %s shared with %s."
                    .formatted(
                        request.getScope(),
                        anew ? "is" : "was already",
                        Grants.granteeOf(grant.build()))));
  }

  Report unshare(Caller caller, UnshareRequest request) {
    App app = app(request.getApp());
    Report.Builder report = Report.newBuilder();
    store.run(
        () -> {
          StoredGrant grant = granted(app, request);
          grants.end(grant, caller.actor());
          report.addLines(
              "Scope '%s' is no longer shared with %s."
                  .formatted(grant.getScope(), Grants.granteeOf(grant)));
          parts
              .scopes()
              .leaveBehind(app.name(), grant.getScope(), caller.actor())
              .ifPresent(key -> moved(key, report));
          readersBy(grant).forEach(card -> otherWaysOf(card, app, grant.getScope(), report));
        });
    return conclude(app, report);
  }

  Report change(Caller caller, MembersRequest request) {
    App app = app(request.getApp());
    Registry.requireGroupName(request.getGroup());
    try {
      postings.collect(app);
    } catch (HistoryException e) {
      // A removal must not wait for the service, and the report names the outage.
      LoggerFactory.getLogger(SharingDesk.class).debug("The postings must wait", e);
    }
    RecipientGroups.FreshKey key = RecipientGroups.FreshKey.random();
    Report.Builder report = Report.newBuilder();
    if (request.hasAdd()) {
      Card card = Card.checked(request.getAdd());
      store.run(() -> add(caller, app, request.getGroup(), card, key, report));
    } else {
      store.run(() -> remove(caller, app, request, key, report));
    }
    return conclude(app, report);
  }

  private void add(
      Caller caller,
      App app,
      String name,
      Card card,
      RecipientGroups.FreshKey key,
      Report.Builder report) {
    if (!parts.shelves().hasKeptAnything(app.name())) {
      throw Reason.CONFLICT.because(
          "app " + app.name() + " keeps nothing in history, so it has nothing to share");
    }
    Optional<StoredRecipientGroup> known = groups.find(app.name(), name);
    StoredRecipientGroup group =
        known.orElseGet(() -> RecipientGroups.empty(app.name(), name, key));
    AccessGraph graph = RecipientGroups.graphOf(group).withFounder(card);
    if (known.isEmpty()) {
      store.audit(caller.actor(), "make-group-key", app.name(), "key 1 of group '" + name + "'");
      report.addLines("Made the group '" + name + "'.");
    }
    groups.grow(group, graph, caller.actor());
    report.addLines("Group '%s' has %s as a founder.".formatted(name, card));
  }

  private void remove(
      Caller caller,
      App app,
      MembersRequest request,
      RecipientGroups.FreshKey key,
      Report.Builder report) {
    StoredRecipientGroup group = groups.require(app.name(), request.getGroup());
    AccessGraph before = RecipientGroups.graphOf(group);
    Card leaver =
        before.members().stream()
            .filter(member -> member.name().equals(request.getRemove()))
            .findAny()
            .orElseThrow(
                () ->
                    Reason.NOT_FOUND.because(
                        "group '%s' has no member '%s'; 'secstream share list' names them"
                            .formatted(before.name(), request.getRemove())));
    AccessGraph rest = before.without(List.of(leaver.signer()));
    List<Card> gone =
        before.members().stream().filter(member -> !rest.has(member.signer())).toList();
    gone.forEach(
        member -> report.addLines("Removed %s from group '%s'.".formatted(member, before.name())));
    for (StoredScopeKey fresh : groups.rekey(group, rest, key, caller.actor())) {
      moved(fresh, report);
      gone.forEach(member -> otherWaysOf(member, app, fresh.getScope(), report));
    }
  }

  /** Throws if the grantee cannot have the grant. */
  private boolean isGranted(StoredGrant wanted) {
    List<StoredGrant> others = grants.of(wanted.getApp(), wanted.getScope());
    if (!wanted.hasCard()) {
      var unused = groups.require(wanted.getApp(), wanted.getGroup());
      return others.stream().anyMatch(grant -> grant.getGroup().equals(wanted.getGroup()));
    }
    Card card = Card.known(wanted.getCard());
    List<Card> cards =
        others.stream()
            .filter(StoredGrant::hasCard)
            .map(grant -> Card.known(grant.getCard()))
            .toList();
    for (Card other : cards) {
      if (other.clashesWith(card)) {
        throw Reason.CONFLICT.because(
            "scope '%s' is shared with another card of that name or key: %s; revoke that first"
                .formatted(wanted.getScope(), other));
      }
    }
    return cards.contains(card);
  }

  private StoredGrant granted(App app, UnshareRequest request) {
    String name = request.hasGroup() ? request.getGroup() : request.getRecipient();
    return grants.of(app.name(), request.getScope()).stream()
        .filter(
            grant -> grant.hasGroup() == request.hasGroup() && Grants.nameOf(grant).equals(name))
        .findAny()
        .orElseThrow(
            () ->
                Reason.NOT_FOUND.because(
                    "scope '%s' is not shared with %s'%s'; 'secstream share list' names the grantees"
                        .formatted(request.getScope(), request.hasGroup() ? "group " : "", name)));
  }

  private void otherWaysOf(Card card, App app, String scope, Report.Builder report) {
    for (StoredGrant grant : grants.of(app.name(), scope)) {
      if (readersBy(grant).stream().anyMatch(reader -> reader.signer().equals(card.signer()))) {
        report.addLines(
            "'%s' still reads '%s' by the grant to %s."
                .formatted(card.name(), scope, Grants.granteeOf(grant)));
      }
    }
  }

  private List<Card> readersBy(StoredGrant grant) {
    return grant.hasCard()
        ? List.of(Card.known(grant.getCard()))
        : RecipientGroups.graphOf(groups.require(grant.getApp(), grant.getGroup())).members();
  }

  private static void moved(StoredScopeKey key, Report.Builder report) {
    report.addLines(Scopes.movedTo(key)).addExposedScopes(key.getScope());
  }

  private Report conclude(App app, Report.Builder report) {
    if (!parts.history().isConfigured()) {
      report.addFailures(
          "the change is stored, but the key manager has no history service to tell; set history.url, and start it again");
    }
    policies
        .offer(app)
        .ifPresent(
            reason ->
                report.addFailures(
                    "the history service lacks the change, since "
                        + reason
                        + "; it is stored, and the key manager keeps trying"));
    try {
      parts.errands().writeLedger();
    } catch (KeyServiceException e) {
      report.addFailures(
          "the ledger lacks the change, since "
              + e.getMessage()
              + "; the key manager keeps trying");
    }
    return report.setApp(app.name()).build();
  }

  private App app(String name) {
    return store.call(() -> parts.registry().app(name));
  }
}
