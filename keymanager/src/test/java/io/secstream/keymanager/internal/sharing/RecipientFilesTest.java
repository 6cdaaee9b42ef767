package io.secstream.keymanager.internal.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.secret.GroupSeals;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.RecipientCard;
import io.secstream.protocol.internal.wire.Signed;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Cards, key files and a group's graph: their pinned bytes, and what is wrong with others. */
class RecipientFilesTest {
  private final RecipientKey key = RecipientKey.parse(fileOf(golden("recipient-key.txt")));

  @Test
  void aKeyFileAndItsCardAreReadAndWrittenAsPinned() {
    Card card = Card.parse(golden("recipient-card.txt"));

    assertThat(card.name()).isEqualTo("bo");
    assertThat(card.fingerprint()).isEqualTo("3a09-9496-f7fe-51e4-6066-3a0d-fc0f-6e55");
    assertThat(card.publicKey()).isEqualTo(key.opening().publicKey());
    assertThat(key.card().toText() + "\n").isEqualTo(golden("recipient-card.txt"));
    assertThat(key.toFile()).isEqualTo(fileOf(golden("recipient-key.txt")));
  }

  @Test
  void thePinnedGraphHoldsAndGivesThePinnedMemberTheGroupsKey() throws IOException {
    GroupGraph wire =
        GroupGraph.parseFrom(HexFormat.of().parseHex(golden("group-graph.hex").replace("\n", "")));
    GroupGraph.Builder altered = wire.toBuilder();
    altered
        .getCharterBuilder()
        .setMessage(AccessGraph.charterOf(wire).toBuilder().setKeyNumber(9).build().toByteString());

    AccessGraph graph = AccessGraph.checked(wire);

    assertThat(graph.members()).extracting(Card::name).containsExactly("ann", "bo");
    assertThat(graph.charter().getDepartedList()).hasSize(1);
    assertThat(
            GroupSeals.open(graph.charter(), wire.getKeys(0), key.opening())
                .map(AfghPrivateKey::toBytes))
        .contains(AfghPrivateKey.derive(SecretBytes.copyOf(new byte[32])).toBytes());
    assertThatThrownBy(() -> AccessGraph.checked(altered.build()))
        .hasMessageContaining("signature of the group's charter is wrong");
  }

  @Test
  void aBadCardIsRefusedByName() throws IOException {
    RecipientCard content = RecipientCard.parseFrom(key.card().signed().getMessage());
    byte[] point = content.getPublicKey().toByteArray();
    point[point.length - 1] ^= 1;
    Signed renamed =
        key.card().signed().toBuilder()
            .setMessage(content.toBuilder().setName("ann").build().toByteString())
            .build();

    assertThatThrownBy(() -> Card.checked(renamed)).hasMessageContaining("its signature is wrong");
    assertThatThrownBy(
            () -> selfSigned(content.toBuilder().setPublicKey(ByteString.copyFrom(point))))
        .hasMessageContaining("outside its group");
    assertThatThrownBy(() -> selfSigned(content.toBuilder().setName("\033[2J")))
        .hasMessageContaining("its name is not allowed");
    assertThatThrownBy(() -> selfSigned(content.toBuilder().setVersion(2)))
        .hasMessageContaining("upgrade SecStream");
    assertThatThrownBy(() -> Card.parse(key.card().toText().substring(0, 99)))
        .hasMessageContaining("cut off or damaged");
    assertThatThrownBy(() -> Card.parse(golden("recipient-key.txt")))
        .hasMessageContaining("does not begin with 'ssc-'");
  }

  @Test
  void noChangedCharacterGivesAnotherKeyOrCard() {
    String card = key.card().toText();
    String file = golden("recipient-key.txt");
    for (int place = 4; place < card.length() - 1; place += 7) {
      String changed = changed(card, place);
      assertThatThrownBy(() -> Card.parse(changed)).isInstanceOf(FormatException.class);
    }
    // The secrets are at its end.
    for (int place = file.length() - 4; place > file.length() - 160; place -= 9) {
      SecretBytes changed = fileOf(changed(file, place));
      assertThatThrownBy(() -> RecipientKey.parse(changed)).isInstanceOf(FormatException.class);
    }
  }

  private static String changed(String text, int place) {
    return text.substring(0, place)
        + (text.charAt(place) == 'A' ? 'B' : 'A')
        + text.substring(place + 1);
  }

  private static Card selfSigned(RecipientCard.Builder content) {
    return Card.checked(Signatures.sign(Card.PURPOSE, content.build(), Tls.newKeyPair()));
  }

  private static SecretBytes fileOf(String text) {
    return SecretBytes.copyOf(text.getBytes(UTF_8));
  }

  private static String golden(String name) {
    try (InputStream file = RecipientFilesTest.class.getResourceAsStream("/golden/v1/" + name)) {
      return new String(file.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
