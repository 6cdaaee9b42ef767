package io.secstream.keymanager.internal.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.secret.GroupSeals;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.RecipientCard;
import io.secstream.protocol.internal.wire.SealedGroupKey;
import io.secstream.protocol.internal.wire.Signed;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rules of a group, which the key manager, the history service and each member apply alike. */
class AccessGraphTest {
  private static final GroupName CLINIC =
      GroupName.newBuilder()
          .setApp("hearts")
          .setName("clinic")
          .setId(ByteString.copyFromUtf8("first"))
          .build();
  private static final RecipientKey ANN = RecipientKey.random("ann");
  private static final RecipientKey BO = RecipientKey.random("bo");
  private static final RecipientKey CY = RecipientKey.random("cy");
  private static final RecipientKey DI = RecipientKey.random("di");

  private final AccessGraph founded =
      AccessGraph.known(GroupCharter.newBuilder().setVersion(1).setGroup(CLINIC).build(), List.of())
          .withFounder(ANN.card());

  @Test
  void whoeverOnlyTheLeaverVouchedForLeavesToo() {
    AccessGraph chain =
        founded.with(vouch(ANN, BO)).with(vouch(BO, CY)).with(vouch(BO, DI)).with(vouch(ANN, DI));

    AccessGraph rest = chain.with(departure(BO));

    assertThat(chain.members())
        .extracting(Card::name)
        .containsExactlyInAnyOrder("ann", "bo", "cy", "di");
    assertThat(rest.members()).extracting(Card::name).containsExactly("ann", "di");
    assertThat(rest.vouchersOf(DI.card())).containsExactly(ANN.card());
    assertThat(rest.charter().getDepartedList())
        .containsExactly(BO.card().signer(), CY.card().signer());
  }

  @Test
  void membersWhoVouchForEachOtherDoNotHoldEachOtherIn() {
    AccessGraph ring =
        founded.with(vouch(ANN, BO)).with(vouch(BO, CY)).with(vouch(CY, BO)).with(vouch(CY, ANN));

    assertThat(ring.without(List.of(ANN.card().signer())).members()).isEmpty();
    assertThat(ring.withFounder(CY.card()).without(List.of(ANN.card().signer())).members())
        .containsExactly(CY.card(), BO.card());
  }

  @Test
  void aReplayedVouchIsRefusedByName() {
    GroupPosting first = vouch(ANN, BO);
    GroupPosting second = vouch(BO, CY);
    AccessGraph joined = founded.with(first);
    AccessGraph left = joined.with(departure(BO));
    GroupName namesake = CLINIC.toBuilder().setId(ByteString.copyFromUtf8("second")).build();

    assertRefused(joined, first, "'ann' has vouched for 'bo' already");
    assertRefused(left, first, "'bo' has left group 'clinic', and that key is barred for good");
    assertRefused(left, second, "the key that signed has left group 'clinic'");
    assertRefused(
        founded,
        posting().setVouch(ANN.vouch(namesake, BO.card())).build(),
        "the vouch was signed for another group");
    assertRefused(
        founded,
        posting().setDeparture(ANN.departure(namesake)).build(),
        "the departure was signed for another group");
    assertThatThrownBy(() -> left.withFounder(BO.card())).hasMessageContaining("barred for good");
  }

  @Test
  void aForgedVouchOrDepartureIsRefusedByName() {
    Signed inAnnsName =
        BO.vouch(CLINIC, BO.card()).toBuilder().setSigner(ANN.card().signer()).build();
    Signed annLeaves = BO.departure(CLINIC).toBuilder().setSigner(ANN.card().signer()).build();
    Card unsigned =
        Card.known(BO.card().signed().toBuilder().setSigner(CY.card().signer()).build());

    assertRefused(
        founded, posting().setVouch(inAnnsName).build(), "the signature of the vouch is wrong");
    assertRefused(
        founded,
        posting().setDeparture(annLeaves).build(),
        "the signature of the departure is wrong");
    assertRefused(
        founded,
        posting().setDeparture(ANN.vouch(CLINIC, BO.card())).build(),
        "the signature of the departure is wrong");
    assertRefused(founded, vouch(BO, CY), "no member of group 'clinic'");
    assertRefused(founded, vouch(ANN, ANN), "cannot vouch for itself");
    assertRefused(
        founded, vouch(ANN, RecipientKey.random("ann")), "another card with that name or key");
    assertRefused(
        founded,
        posting().setVouch(ANN.vouch(CLINIC, unsigned)).build(),
        "card: its signature is wrong");
    assertRefused(founded, posting().build(), "neither a vouch nor a departure");
  }

  @Test
  void whatMembersPostIsBounded() {
    GroupPosting.Builder large = vouch(ANN, BO).toBuilder();
    large.getKeyBuilder().setSealed(ByteString.copyFrom(new byte[4096]));
    AccessGraph churned =
        founded.without(
            IntStream.range(0, 4096).mapToObj(i -> ByteString.copyFromUtf8("key " + i)).toList());
    GroupCharter.Builder full = founded.charter().toBuilder();
    for (int i = 1; i < 256; i++) {
      full.addFoundersBuilder()
          .setSigner(ByteString.copyFromUtf8("key " + i))
          .setMessage(
              RecipientCard.newBuilder().setVersion(1).setName("m" + i).build().toByteString());
    }

    assertRefused(founded, large.build(), "at most 4096 bytes");
    assertRefused(churned, vouch(ANN, BO), "only its owner adds members");
    assertRefused(
        AccessGraph.known(full.build(), List.of()), vouch(ANN, BO), "at most 256 members");
    assertThat(churned.with(departure(ANN)).members()).isEmpty();
  }

  @Test
  void aMemberTakesNoOtherSecretThanTheChartersOwn() {
    AfghPrivateKey own = AfghPrivateKey.derive(SecretBytes.random(32));
    GroupCharter charter =
        founded.charter().toBuilder()
            .setKeyNumber(2)
            .setPublicKey(ByteString.copyFrom(own.publicKey().toBytes()))
            .build();
    SealedGroupKey right = GroupSeals.seal(charter, own, BO.card().publicKey()).build();
    SealedGroupKey other = GroupSeals.seal(charter, ANN.opening(), BO.card().publicKey()).build();

    assertThat(GroupSeals.open(charter, right, BO.opening()).map(AfghPrivateKey::toBytes))
        .contains(own.toBytes());
    assertThat(GroupSeals.open(charter, other, BO.opening())).isEmpty();
    assertThat(GroupSeals.open(charter, right, CY.opening())).isEmpty();
    assertThat(GroupSeals.open(charter.toBuilder().setKeyNumber(3).build(), right, BO.opening()))
        .isEmpty();
  }

  private static void assertRefused(AccessGraph graph, GroupPosting posting, String words) {
    assertThatThrownBy(() -> graph.with(posting)).hasMessageContaining(words);
    assertThat(graph.ifItCounts(posting)).isEmpty();
  }

  private static GroupPosting vouch(RecipientKey member, RecipientKey newcomer) {
    return posting().setVouch(member.vouch(CLINIC, newcomer.card())).build();
  }

  private static GroupPosting departure(RecipientKey member) {
    return posting().setDeparture(member.departure(CLINIC)).build();
  }

  private static GroupPosting.Builder posting() {
    return GroupPosting.newBuilder().setGroup("clinic");
  }
}
