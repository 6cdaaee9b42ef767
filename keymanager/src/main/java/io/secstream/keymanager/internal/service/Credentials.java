package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.keymanager.internal.authority.Subject;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.TokenText;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.EnrolRequest;
import io.secstream.protocol.internal.wire.EnrolmentToken;
import io.secstream.protocol.internal.wire.RenewRequest;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredKeyPair;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.net.URI;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** Turns tokens into certificates, renews those, and says whose a certificate is. */
final class Credentials {
  private static final int ID_BYTES = 12;

  private final KeyStore store;
  private final Duration lifetime;

  Credentials(KeyStore store, Duration lifetime) {
    this.store = store;
    this.lifetime = lifetime;
  }

  /** One that has neither a token nor a certificate yet. */
  static StoredCredential.Builder newCredential(Role role, String app, String name) {
    return StoredCredential.newBuilder()
        .setId(App.randomBytes(ID_BYTES))
        .setRole(role)
        .setApp(app)
        .setName(name);
  }

  /** Stores the credential with a new token, and returns that. Call it within the store's lock. */
  String token(StoredCredential.Builder credential, URI server, long lifetimeMillis) {
    ByteString secret = App.randomBytes(TokenText.SECRET_BYTES);
    StoredKeyPair authority = Authority.of(store.settings()).current();
    store.put(
        credential
            .setTokenDigest(Tls.sha256(secret.toByteArray()))
            .setTokenExpiryMillis(store.nowMillis() + lifetimeMillis)
            .setAuthority(authority.getNumber()));
    return TokenText.write(
        EnrolmentToken.newBuilder()
            .setUrl(server.toString())
            .setAuthority(Tls.sha256(authority.getPublicKey().toByteArray()))
            .setCredential(credential.getId())
            .setSecret(secret));
  }

  /** {@code enrolled} is told of the credential within the store's lock, the first time alone. */
  Certificates enrol(EnrolRequest request, Consumer<StoredCredential> enrolled) {
    requireUsable(request.getPublicKey());
    ByteString key = Tls.sha256(request.getPublicKey().toByteArray());
    StoredCredential spent =
        store.call(
            () -> {
              StoredCredential credential = ofToken(request, key);
              if (!credential.getSpentFor().isEmpty()) {
                return credential;
              }
              StoredCredential.Builder next =
                  credential.toBuilder()
                      .setSpentFor(key)
                      .setGeneration(1)
                      .setExpiryMillis(store.nowMillis() + lifetime.toMillis());
              store.put(next);
              store.audit(actorOf(credential), "enrol", credential.getApp(), credential.getName());
              enrolled.accept(credential);
              return next.build();
            });
    return certify(spent, request.getPublicKey());
  }

  Certificates renew(Caller caller, RenewRequest request) {
    requireUsable(request.getPublicKey());
    StoredCredential renewed =
        store.call(
            () -> {
              StoredCredential.Builder next = unrevoked(caller.credential()).toBuilder();
              if (caller.role() != Role.DEVICE) {
                // It may not call again for months, whereas a device soon shows its new one.
                next.setAuthority(Authority.of(store.settings()).current().getNumber())
                    .setExpiryMillis(store.nowMillis() + lifetime.toMillis());
              }
              store.put(next.setGeneration(next.getGeneration() + 1));
              store.audit(caller.actor(), "renew", caller.app(), caller.name());
              return next.build();
            });
    return certify(renewed, request.getPublicKey());
  }

  Certificates certify(StoredCredential credential, ByteString publicKey) {
    StoredSettings settings = store.call(store::settings);
    Authority authority = Authority.of(settings);
    Instant now = Instant.ofEpochMilli(store.nowMillis());
    Subject subject =
        new Subject(
            Kind.hex(credential.getId()), credential.getGeneration(), settings.getTrustVersion());
    Certificates.Builder issued =
        Certificates.newBuilder()
            .setCertificate(authority.issue(subject, publicKey, now, now.plus(lifetime)))
            .setAuthority(authority.current().getCertificate())
            .setRole(credential.getRole());
    if (credential.getRole() == Role.TRUSTED) {
      settings.getSignersList().forEach(signer -> issued.addSigners(signer.getPublicKey()));
    }
    return issued.build();
  }

  /** Checked at each call, since a connection outlives an expiry or a revocation. */
  Caller authenticate(X509Certificate certificate) {
    Subject subject = Subject.of(certificate).orElseThrow(Credentials::foreign);
    StoredSettings settings = store.call(store::settings);
    int authority = Authority.of(settings).issuerOf(certificate).orElseThrow(Credentials::foreign);
    long expiryMillis = certificate.getNotAfter().toInstant().toEpochMilli();
    if (expiryMillis < store.nowMillis()) {
      throw Reason.UNKNOWN_CALLER.because(
          "the certificate expired at "
              + Words.time(expiryMillis)
              + "; enrol again with a new token");
    }
    StoredCredential credential = store.call(() -> noteUse(subject, authority, expiryMillis));
    boolean shouldRenew =
        subject.trustVersion() < settings.getTrustVersion()
            || expiryMillis - store.nowMillis() < lifetime.toMillis() / 2;
    return new Caller(
        credential.getRole(),
        credential.getApp(),
        credential.getName(),
        subject.credential(),
        shouldRenew);
  }

  /** Call it within the store's lock. */
  StoredCredential unrevoked(String id) {
    StoredCredential credential =
        store
            .find(Kind.CREDENTIAL, id)
            .orElseThrow(
                () ->
                    Reason.UNKNOWN_CALLER.because(
                        "the key manager does not know this certificate; enrol again with a new token"));
    if (credential.getRevoked()) {
      throw Reason.REVOKED.because(actorOf(credential) + " has been revoked");
    }
    return credential;
  }

  /**
   * Hosts of one role share a folder, so only a device's earlier certificates end with a renewal.
   */
  private StoredCredential noteUse(Subject subject, int authority, long expiryMillis) {
    StoredCredential credential = unrevoked(subject.credential());
    if (credential.getRole() == Role.DEVICE
        && (subject.generation() < credential.getLeastGeneration()
            || authority < credential.getAuthority())) {
      throw Reason.UNKNOWN_CALLER.because(
          "a later certificate of this device is in use; if it is a copy, revoke the device");
    }
    if (subject.generation() > credential.getLeastGeneration()) {
      store.put(
          credential.toBuilder()
              .setLeastGeneration(subject.generation())
              .setGeneration(Math.max(credential.getGeneration(), subject.generation()))
              .setAuthority(authority)
              .setExpiryMillis(expiryMillis));
    }
    return credential;
  }

  private StoredCredential ofToken(EnrolRequest request, ByteString key) {
    byte[] digest = Tls.sha256(request.getSecret().toByteArray()).toByteArray();
    StoredCredential credential =
        store
            .find(Kind.CREDENTIAL, Kind.hex(request.getCredential()))
            .filter(found -> MessageDigest.isEqual(found.getTokenDigest().toByteArray(), digest))
            .orElseThrow(
                () ->
                    Reason.UNKNOWN_CALLER.because(
                        "the token is unknown, or a later one has replaced it; ask for a new one"));
    unrevoked(Kind.hex(credential.getId()));
    boolean repeat = credential.getSpentFor().equals(key) && credential.getLeastGeneration() == 0;
    if (!credential.getSpentFor().isEmpty() && !repeat) {
      throw Reason.UNKNOWN_CALLER.because(
          "the token has been spent; if that was not you, have "
              + actorOf(credential)
              + " revoked");
    }
    if (!repeat && credential.getTokenExpiryMillis() < store.nowMillis()) {
      throw Reason.UNKNOWN_CALLER.because(
          "the token expired at "
              + Words.time(credential.getTokenExpiryMillis())
              + "; ask for a new one");
    }
    return credential;
  }

  static String actorOf(StoredCredential credential) {
    return Caller.actorOf(credential.getRole(), credential.getName());
  }

  private static void requireUsable(ByteString publicKey) {
    if (!Authority.isUsableKey(publicKey)) {
      throw Reason.INVALID.because("the public key must be a P-256 SubjectPublicKeyInfo");
    }
  }

  private static KeyServiceException foreign() {
    return Reason.UNKNOWN_CALLER.because("the certificate is not of this key manager's authority");
  }
}
