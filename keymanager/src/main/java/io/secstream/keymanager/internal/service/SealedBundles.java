package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StoredCredential;

/** Answers devices that have a provision in place of a certificate, by way of anyone. */
final class SealedBundles {
  /** An unknown ask is checked against this, so that it takes as long as a wrong one. */
  private final Provision nobodys = Provision.random();

  private final KeyStore store;
  private final Bundles bundles;
  private final Enrolments enrolments;

  SealedBundles(KeyStore store, Bundles bundles, Enrolments enrolments) {
    this.store = store;
    this.bundles = bundles;
    this.enrolments = enrolments;
  }

  Blob answer(Blob request) {
    Ask ask = Ask.parse(request.getData()).orElseThrow(SealedBundles::refusal);
    String id = Kind.hex(ask.credential());
    Provision provision =
        store
            .call(() -> store.find(Kind.CREDENTIAL, id))
            .filter(stored -> !stored.getProvisionSecret().isEmpty())
            .map(Provision::of)
            .orElse(nobodys);
    if (!provision.hasMade(ask)) {
      throw refusal();
    }
    return Blob.newBuilder().setData(answer(provision, ask, callerOf(id))).build();
  }

  private Caller callerOf(String id) {
    return store.call(
        () -> {
          Ledger.requireRead(store);
          StoredCredential credential =
              store.find(Kind.CREDENTIAL, id).orElseThrow(SealedBundles::refusal);
          enrolments.noteAsk(credential);
          return new Caller(
              Role.DEVICE, credential.getApp(), credential.getName(), id, /* shouldRenew= */ false);
        });
  }

  private ByteString answer(Provision provision, Ask ask, Caller device) {
    BundleRequest request = BundleRequest.newBuilder().addAllHolding(ask.holding()).build();
    try {
      ByteString bundle = bundles.forDevice(device, request, null).getBundle();
      return provision.answer(
          ask, bundle.isEmpty() ? Provision.News.NONE : Provision.News.BUNDLE, bundle);
    } catch (KeyServiceException e) {
      return switch (e.reason()) {
        case REVOKED -> provision.answer(ask, Provision.News.REVOKED, ByteString.EMPTY);
        // The usual words name the device's group, which is not for whoever carries the ask.
        case UNAVAILABLE ->
            throw Reason.UNAVAILABLE.because(
                "the device's keys are not ready; 'secstream keys status' says why", e);
        default -> throw e;
      };
    }
  }

  private static KeyServiceException refusal() {
    return Reason.UNKNOWN_CALLER.because(
        "the ask is damaged, or is of no provision that the key manager has");
  }
}
