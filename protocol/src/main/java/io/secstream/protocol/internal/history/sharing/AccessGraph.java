package io.secstream.protocol.internal.history.sharing;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.wire.Departure;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.Signed;
import io.secstream.protocol.internal.wire.Vouch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who is in a group: its founders, and all whom a chain of members' vouches leads to from there.
 * Immutable. A change that breaks a rule throws a {@code HistoryException} that names it.
 */
public final class AccessGraph {
  public static final String CHARTER = "group-charter";
  public static final String VOUCH = "group-vouch";
  public static final String DEPARTURE = "group-departure";

  static final int MAX_MEMBERS = 256;
  static final int MAX_VOUCHES = 1024;
  static final int MAX_DEPARTED = 4096;
  static final int MAX_POSTING_BYTES = 4096;

  private record Edge(Signed vouch, Card card) {
    static Edge of(Signed vouch) {
      return new Edge(vouch, Card.known(vouchIn(vouch).getCard()));
    }
  }

  private final GroupCharter charter;
  private final List<Edge> edges = new ArrayList<>();
  private final Map<ByteString, Card> members = new LinkedHashMap<>();

  /** Leaves out the vouches that no chain reaches, and puts the others in the chains' order. */
  private AccessGraph(GroupCharter charter, List<Edge> candidates) {
    this.charter = charter;
    Map<ByteString, List<Edge>> bySigner =
        candidates.stream().collect(Collectors.groupingBy(edge -> edge.vouch().getSigner()));
    Deque<Card> reached =
        new ArrayDeque<>(charter.getFoundersList().stream().map(Card::known).toList());
    while (!reached.isEmpty()) {
      Card card = reached.remove();
      if (members.putIfAbsent(card.signer(), card) == null) {
        for (Edge edge : bySigner.getOrDefault(card.signer(), List.of())) {
          edges.add(edge);
          reached.add(edge.card());
        }
      }
    }
  }

  /** One that the key manager has verified. */
  public static AccessGraph known(GroupCharter charter, List<Signed> vouches) {
    return new AccessGraph(charter, vouches.stream().map(Edge::of).toList());
  }

  public static AccessGraph known(GroupGraph graph) {
    return known(charterOf(graph), graph.getVouchesList());
  }

  /** Checks every signature. Whose the charter's is, the caller must judge. */
  public static AccessGraph checked(GroupGraph wire) {
    if (!Signatures.holds(CHARTER, wire.getCharter())) {
      throw Problem.INVALID.because("the signature of the group's charter is wrong");
    }
    GroupCharter charter = charterOf(wire);
    charter.getFoundersList().forEach(Card::checked);
    AccessGraph graph = known(charter, List.of());
    for (Signed vouch : wire.getVouchesList()) {
      graph = graph.withVouch(vouch);
    }
    for (GroupPosting posting : wire.getPostingsList()) {
      graph = graph.with(posting);
    }
    return graph;
  }

  /** Unchecked. */
  public static GroupCharter charterOf(GroupGraph graph) {
    return Format.GROUP_CHARTER.parse(
        graph.getCharter().getMessage().toByteArray(),
        GroupCharter.parser(),
        GroupCharter::getVersion);
  }

  public GroupCharter charter() {
    return charter;
  }

  public String name() {
    return charter.getGroup().getName();
  }

  public List<Signed> vouches() {
    return edges.stream().map(Edge::vouch).toList();
  }

  public List<Card> members() {
    return List.copyOf(members.values());
  }

  public boolean has(ByteString signer) {
    return members.containsKey(signer);
  }

  public boolean isFounder(Card member) {
    return charter.getFoundersList().stream()
        .anyMatch(card -> card.getSigner().equals(member.signer()));
  }

  /** The members who vouch for this one. */
  public List<Card> vouchersOf(Card member) {
    return edges.stream()
        .filter(edge -> edge.card().equals(member))
        .map(edge -> member(edge.vouch().getSigner()))
        .toList();
  }

  /** Throws unless that key is a member's. */
  public Card member(ByteString signer) {
    Card card = members.get(signer);
    if (card == null) {
      throw charter.getDepartedList().contains(signer)
          ? Problem.FORBIDDEN.because("the key that signed has left group '" + name() + "'")
          : noMemberOf(name());
    }
    return card;
  }

  /** The same words whether or not the group exists. */
  public static HistoryException noMemberOf(String group) {
    return Problem.FORBIDDEN.because("the key that signed is no member of group '" + group + "'");
  }

  /** Whom a vouch is for. */
  public static Card newcomerOf(Signed vouch) {
    return Edge.of(vouch).card();
  }

  /** The graph after what a member has posted. */
  public AccessGraph with(GroupPosting posting) {
    if (posting.getSerializedSize() > MAX_POSTING_BYTES) {
      throw Problem.INVALID.because(
          "a member posts at most " + MAX_POSTING_BYTES + " bytes at a time");
    }
    if (posting.hasVouch() && charter.getDepartedCount() >= MAX_DEPARTED) {
      throw Problem.FORBIDDEN.because(
          "so many have left group '" + name() + "' that only its owner adds members");
    }
    return switch (posting.getDeedCase()) {
      case VOUCH -> withVouch(posting.getVouch());
      case DEPARTURE -> withDeparture(posting.getDeparture());
      case DEED_NOT_SET ->
          throw Problem.INVALID.because("the posting has neither a vouch nor a departure");
    };
  }

  /** Empty for one that is refused, as is any that the graph reflects already. */
  public Optional<AccessGraph> ifItCounts(GroupPosting posting) {
    try {
      return Optional.of(with(posting));
    } catch (HistoryException | FormatException e) {
      return Optional.empty();
    }
  }

  /** With a checked card for which the owner vouches. */
  public AccessGraph withFounder(Card card) {
    requireAdmissible(card);
    return isFounder(card)
        ? this
        : new AccessGraph(charter.toBuilder().addFounders(card.signed()).build(), edges);
  }

  /** Bars these keys, and all members who are then no longer reached. */
  public AccessGraph without(Collection<ByteString> leavers) {
    Set<ByteString> departed = new LinkedHashSet<>(charter.getDepartedList());
    departed.addAll(leavers);
    GroupCharter.Builder next = charter.toBuilder().clearFounders().clearDeparted();
    charter.getFoundersList().stream()
        .filter(card -> !departed.contains(card.getSigner()))
        .forEach(next::addFounders);
    AccessGraph rest =
        new AccessGraph(
            next.build(),
            edges.stream().filter(edge -> !departed.contains(edge.card().signer())).toList());
    members.keySet().stream().filter(member -> !rest.has(member)).forEach(departed::add);
    return new AccessGraph(next.addAllDeparted(departed).build(), rest.edges);
  }

  private AccessGraph withVouch(Signed signed) {
    if (!Signatures.holds(VOUCH, signed)) {
      throw Problem.INVALID.because("the signature of the vouch is wrong");
    }
    Vouch vouch = vouchIn(signed);
    requireOwn(vouch.getGroup(), "vouch");
    Card voucher = member(signed.getSigner());
    Card card = Card.checked(vouch.getCard());
    requireAdmissible(card);
    if (card.equals(voucher)) {
      throw Problem.INVALID.because("a member cannot vouch for itself");
    }
    if (vouchersOf(card).contains(voucher)) {
      throw Problem.INVALID.because(
          "'%s' has vouched for '%s' already".formatted(voucher.name(), card.name()));
    }
    if (edges.size() >= MAX_VOUCHES) {
      throw Problem.FORBIDDEN.because("a group holds at most " + MAX_VOUCHES + " vouches");
    }
    return new AccessGraph(
        charter, Stream.concat(edges.stream(), Stream.of(new Edge(signed, card))).toList());
  }

  private AccessGraph withDeparture(Signed signed) {
    if (!Signatures.holds(DEPARTURE, signed)) {
      throw Problem.INVALID.because("the signature of the departure is wrong");
    }
    Departure departure =
        Format.GROUP_DEPARTURE.parse(
            signed.getMessage().toByteArray(), Departure.parser(), Departure::getVersion);
    requireOwn(departure.getGroup(), "departure");
    return without(List.of(member(signed.getSigner()).signer()));
  }

  private void requireOwn(GroupName group, String deed) {
    if (!group.equals(charter.getGroup())) {
      throw Problem.INVALID.because(
          "the " + deed + " was signed for another group than this '" + name() + "'");
    }
  }

  private void requireAdmissible(Card card) {
    if (charter.getDepartedList().contains(card.signer())) {
      throw Problem.FORBIDDEN.because(
          "'%s' has left group '%s', and that key is barred for good; join with a new key"
              .formatted(card.name(), name()));
    }
    for (Card member : members.values()) {
      if (member.clashesWith(card)) {
        throw Problem.INVALID.because(
            "group '%s' has another card with that name or key: %s".formatted(name(), member));
      }
    }
    if (!has(card.signer()) && members.size() >= MAX_MEMBERS) {
      throw Problem.FORBIDDEN.because("a group has at most " + MAX_MEMBERS + " members");
    }
  }

  private static Vouch vouchIn(Signed signed) {
    return Format.GROUP_VOUCH.parse(
        signed.getMessage().toByteArray(), Vouch.parser(), Vouch::getVersion);
  }
}
