package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.history.internal.form.PartForm;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ShelfGrant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** What the policy lets one recipient read, by itself and as a member of these groups. */
record Grants(HistoryPolicy policy, ByteString recipient, Set<String> groups) {
  boolean cover(String shelf) {
    return grantOf(shelf).isPresent();
  }

  /** The same words whether or not the shelf exists. */
  ShelfGrant require(String shelf) {
    return grantOf(shelf)
        .orElseThrow(
            () ->
                Problem.FORBIDDEN.because(
                    "this key has no grant for '"
                        + shelf
                        + "'; it was never given, or has been revoked"));
  }

  /** What puts a part's ciphertexts under the recipient's key. */
  Reencryption of(Part part) {
    ShelfGrant grant = require(part.getShelf());
    if (part.hasResults()) {
      AfghPublicKey owner = PartForm.afghKeyOf(part);
      for (ByteString bytes : grant.getTokensList()) {
        if (ShareToken.namesOwner(bytes.toByteArray(), owner)) {
          return new Reencryption(ShareToken.parse(bytes.toByteArray()));
        }
      }
    }
    throw Problem.UNAVAILABLE.because(
        "some of '"
            + part.getShelf()
            + "' is under a key for which the service has no token; the owner's 'secstream keys status' says why");
  }

  /** The recipient's own comes first. */
  private Optional<ShelfGrant> grantOf(String shelf) {
    return policy.getShelvesList().stream()
        .filter(each -> each.getShelf().equals(shelf))
        .flatMap(each -> each.getGrantsList().stream())
        .filter(
            grant ->
                grant.hasRecipient()
                    ? grant.getRecipient().equals(recipient)
                    : groups.contains(grant.getGroup()))
        .min(Comparator.comparing(ShelfGrant::hasGroup));
  }
}
