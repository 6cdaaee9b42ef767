package io.secstream.protocol.internal.keys.secret;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Departure;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.RecipientCard;
import io.secstream.protocol.internal.wire.RecipientSecret;
import io.secstream.protocol.internal.wire.Signed;
import io.secstream.protocol.internal.wire.Vouch;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Base64;

/** A recipient's secrets: the AFGH key that opens what is shared, and the key that signs. */
public final class RecipientKey {
  private static final Format FORMAT = Format.RECIPIENT_KEY;
  private static final String PREFIX = "ssk-";
  private static final int SEED_BYTES = 32;

  private final Card card;
  private final AfghPrivateKey opening;
  private final KeyPair signing;

  private RecipientKey(Card card, AfghPrivateKey opening, KeyPair signing) {
    this.card = card;
    this.opening = opening;
    this.signing = signing;
  }

  /** The name must be one that {@link Card#isName} allows. */
  public static RecipientKey random(String name) {
    AfghPrivateKey opening = AfghPrivateKey.derive(SecretBytes.random(SEED_BYTES));
    KeyPair signing = Tls.newKeyPair();
    RecipientCard content =
        RecipientCard.newBuilder()
            .setVersion(Format.RECIPIENT_CARD.version())
            .setName(name)
            .setPublicKey(ByteString.copyFrom(opening.publicKey().toBytes()))
            .build();
    return new RecipientKey(
        Card.checked(Signatures.sign(Card.PURPOSE, content, signing)), opening, signing);
  }

  /**
   * Reads what {@link #toFile} wrote, or throws a {@code FormatException} that quotes none of it.
   */
  public static RecipientKey parse(SecretBytes file) {
    String text = Card.unwrapped(new String(file.reveal(), UTF_8));
    if (!text.startsWith(PREFIX)) {
      throw FORMAT.malformed(
          "it does not begin with '"
              + PREFIX
              + "'; give the file that 'secstream share key' made, without .pub");
    }
    try {
      RecipientSecret secret =
          FORMAT.parse(
              Base64.getUrlDecoder().decode(text.substring(PREFIX.length())),
              RecipientSecret.parser(),
              RecipientSecret::getVersion);
      Card card = Card.checked(secret.getCard());
      RecipientKey key =
          new RecipientKey(
              card,
              AfghPrivateKey.parse(SecretBytes.copyOf(secret.getPrivateKey().toByteArray())),
              new KeyPair(
                  Tls.publicKey(card.signer().toByteArray()),
                  Tls.privateKey(secret.getSigningKey().toByteArray())));
      if (!key.opening.publicKey().equals(card.publicKey())
          || !Signatures.holds(
              Card.PURPOSE, key.sign(Card.PURPOSE, RecipientCard.getDefaultInstance()))) {
        throw FORMAT.malformed("its keys are not those of its card");
      }
      return key;
    } catch (IllegalArgumentException
        | IllegalStateException
        | GeneralSecurityException
        | InvalidKeyMaterialException e) {
      throw FORMAT.malformed("it is cut off or damaged");
    }
  }

  /** One line of text. */
  public SecretBytes toFile() {
    RecipientSecret secret =
        RecipientSecret.newBuilder()
            .setVersion(FORMAT.version())
            .setCard(card.signed())
            .setPrivateKey(ByteString.copyFrom(opening.toBytes().reveal()))
            .setSigningKey(ByteString.copyFrom(signing.getPrivate().getEncoded()))
            .build();
    return SecretBytes.copyOf(
        (PREFIX
                + Base64.getUrlEncoder().withoutPadding().encodeToString(secret.toByteArray())
                + "\n")
            .getBytes(US_ASCII));
  }

  public Card card() {
    return card;
  }

  public AfghPrivateKey opening() {
    return opening;
  }

  public Signed pass(String app, long nowMillis) {
    return Passes.forRecipient(app, signing, nowMillis);
  }

  public Signed vouch(GroupName group, Card newcomer) {
    return sign(
        AccessGraph.VOUCH,
        Vouch.newBuilder()
            .setVersion(Format.GROUP_VOUCH.version())
            .setGroup(group)
            .setCard(newcomer.signed())
            .build());
  }

  public Signed departure(GroupName group) {
    return sign(
        AccessGraph.DEPARTURE,
        Departure.newBuilder()
            .setVersion(Format.GROUP_DEPARTURE.version())
            .setGroup(group)
            .build());
  }

  @Override
  public String toString() {
    return "the key of " + card;
  }

  private Signed sign(String purpose, MessageLite message) {
    return Signatures.sign(purpose, message, signing);
  }
}
