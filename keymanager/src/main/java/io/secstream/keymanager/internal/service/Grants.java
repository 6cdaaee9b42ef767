package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredGrant;
import java.util.Comparator;
import java.util.List;

/**
 * Who may read each scope. A grant that has ended stays, for the ledger. Use it within the store's
 * lock.
 */
record Grants(KeyStore store, Scopes scopes) {
  private static final int ID_BYTES = 12;

  static String granteeOf(StoredGrant grant) {
    return grant.hasCard()
        ? Card.known(grant.getCard()).toString()
        : "group '" + grant.getGroup() + "'";
  }

  /** Those in force, by scope and then by grantee. */
  List<StoredGrant> of(String app) {
    return store
        .all(Kind.GRANT)
        .filter(grant -> grant.getApp().equals(app) && !grant.getRevoked())
        .sorted(
            Comparator.comparing(StoredGrant::getScope)
                .thenComparing(Grants::nameOf)
                .thenComparing(StoredGrant::hasCard))
        .toList();
  }

  List<StoredGrant> of(String app, String scope) {
    return of(app).stream().filter(grant -> grant.getScope().equals(scope)).toList();
  }

  static String nameOf(StoredGrant grant) {
    return grant.hasCard() ? Card.known(grant.getCard()).name() : grant.getGroup();
  }

  void add(StoredGrant.Builder grant, String actor) {
    put(grant.setId(App.randomBytes(ID_BYTES)).setCreatedMillis(store.nowMillis()), "grant", actor);
  }

  /** The caller moves the scope to a fresh key, in the same transaction. */
  void end(StoredGrant grant, String actor) {
    put(grant.toBuilder().setRevoked(true), "unshare", actor);
  }

  void record(StoredGrant grant) {
    scopes.ledger().accept(LedgerEntry.newBuilder().setGrant(grant));
  }

  private void put(StoredGrant.Builder grant, String action, String actor) {
    store.put(grant);
    record(grant.build());
    store.audit(
        actor,
        action,
        grant.getApp(),
        "scope '" + grant.getScope() + "', " + granteeOf(grant.build()));
  }
}
