package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.ReplaceRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Replaces the authority and the signing key. The earlier ones count until that is finished. */
final class Trust {
  private final KeyStore store;
  private final Waiters waiters;

  Trust(Parts parts) {
    this.store = parts.store();
    this.waiters = parts.waiters();
  }

  Blob sign(Caller caller, Blob manifest) {
    // Or an operator could lay in passes, the key manager's too, that outlast its own revocation.
    if (Signatures.claimsPurpose(manifest.getData())) {
      throw Reason.FORBIDDEN.because(
          "the key manager signs manifests on request, and no pass or charter");
    }
    StoredSettings settings =
        store.call(
            () -> {
              store.audit(
                  caller.actor(),
                  "sign",
                  "",
                  "SHA-256 " + Kind.hex(Tls.sha256(manifest.getData().toByteArray())));
              return store.settings();
            });
    return Blob.newBuilder()
        .setData(KeyPairs.sign(settings.getSignersList(), manifest.getData()))
        .build();
  }

  Report replace(Caller caller, ReplaceRequest request) {
    return store.call(
        () -> {
          StoredSettings old = store.settings();
          StoredSettings.Builder next = old.toBuilder().setTrustVersion(old.getTrustVersion() + 1);
          String done =
              switch (request.getKey()) {
                case AUTHORITY ->
                    request.getFinish() ? finishAuthority(old, next) : replaceAuthority(old, next);
                case SIGNING_KEY ->
                    request.getFinish() ? finishSigner(old, next) : replaceSigner(old, next);
                case KEY_UNSPECIFIED, UNRECOGNIZED ->
                    throw Reason.INVALID.because("the key to replace is unknown");
              };
          store.put(next);
          store.replaceWrappingKey();
          store.audit(
              caller.actor(),
              request.getFinish() ? "finish-replacing" : "replace",
              "",
              request.getKey().name().toLowerCase(Locale.ROOT));
          return Report.newBuilder().addLines(done).build();
        });
  }

  /** Has every waiting device hear that it should renew. */
  void announce() {
    waiters.wakeAll();
  }

  /** Those whose certificate or token would end with the earlier authorities. */
  static Stream<StoredCredential> underEarlierAuthority(KeyStore store) {
    int current = Authority.of(store.settings()).current().getNumber();
    return store
        .all(Kind.CREDENTIAL)
        .filter(each -> !each.getRevoked() && each.getAuthority() < current)
        .filter(
            each ->
                (each.getGeneration() == 0 ? each.getTokenExpiryMillis() : each.getExpiryMillis())
                    >= store.nowMillis());
  }

  private String replaceAuthority(StoredSettings old, StoredSettings.Builder next) {
    next.clearAuthorities().addAllAuthorities(Authority.of(old).withNext(now()));
    return "There is a new authority, and each caller renews at its next call. Make a backup now. When all have renewed, run 'secstream keys replace authority --finish'.";
  }

  private String finishAuthority(StoredSettings old, StoredSettings.Builder next) {
    List<String> behind = underEarlierAuthority(store).map(Credentials::actorOf).sorted().toList();
    if (!behind.isEmpty()) {
      throw Reason.CONFLICT.because(
          "these have a certificate or a token of an earlier authority: "
              + Words.some(behind)
              + "; wait for them, or revoke them");
    }
    next.clearAuthorities()
        .addAuthorities(KeyPairs.last(old.getAuthoritiesList()))
        .setTrustVersion(old.getTrustVersion());
    return "Only the latest authority is trusted now. A copy of a certificate folder that was not renewed no longer works.";
  }

  private String replaceSigner(StoredSettings old, StoredSettings.Builder next) {
    next.clearSigners().addAllSigners(KeyPairs.withNext(old.getSignersList(), now()));
    return "There is a new signing key. Run 'secstream keys renew' on each trusted host, give any history service the new signers.pem, stop and submit each app, and then run 'secstream keys replace signing-key --finish'.";
  }

  private static String finishSigner(StoredSettings old, StoredSettings.Builder next) {
    next.clearSigners().addSigners(KeyPairs.last(old.getSignersList()));
    return "A trusted host accepts only the latest signing key once it has renewed.";
  }

  private Instant now() {
    return Instant.ofEpochMilli(store.nowMillis());
  }
}
