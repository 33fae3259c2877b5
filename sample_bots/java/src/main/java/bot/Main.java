package bot;

import hansa.v1.BotMessage;
import hansa.v1.GameStart;
import hansa.v1.Hello;
import hansa.v1.RefereeGrpc;
import hansa.v1.RefereeMessage;
import hansa.v1.Reply;
import hansa.v1.Request;
import hansa.v1.Setup;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.stub.MetadataUtils;
import java.net.UnixDomainSocketAddress;

/** Connects to the referee and passes each request to {@link Strategy}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    String address = System.getenv("HANSA_ADDRESS");
    String token = System.getenv("HANSA_TOKEN");
    if (address == null || token == null) {
      System.err.println(
          "Set HANSA_ADDRESS and HANSA_TOKEN as `hansa play external greedy greedy` prints them.");
      System.exit(1);
    }
    // Exit either way, since the channel's threads would keep the process alive.
    try {
      play(dial(address), token);
      System.exit(0);
    } catch (StatusException error) {
      System.err.println("Cannot play at " + address + ": " + error.getMessage());
    } catch (Throwable error) {
      error.printStackTrace();
    }
    System.exit(1);
  }

  private static ManagedChannel dial(String address) {
    var credentials = InsecureChannelCredentials.create();
    if (!address.startsWith("unix:")) {
      return NettyChannelBuilder.forTarget(address, credentials)
          .proxyDetector(target -> null) // a local address must not go through a proxy
          .build();
    }
    var socket = UnixDomainSocketAddress.of(address.substring("unix:".length()));
    return NettyChannelBuilder.forAddress(socket, credentials)
        .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
        .eventLoopGroup(new NioEventLoopGroup(1))
        .withOption(ChannelOption.SO_KEEPALIVE, null) // a Unix socket has no such option
        .overrideAuthority("localhost")
        .build();
  }

  /** Answers requests, game after game, until the referee ends the stream. */
  private static void play(ManagedChannel channel, String token)
      throws InterruptedException, StatusException {
    // With this, the large setup is sent again only if it changes.
    var metadata = new Metadata();
    metadata.put(Metadata.Key.of("hansa-keep-setup", Metadata.ASCII_STRING_MARSHALLER), "1");
    var keepSetup = MetadataUtils.newAttachHeadersInterceptor(metadata);
    var stream = RefereeGrpc.newBlockingV2Stub(channel).withInterceptors(keepSetup).play();
    Hello hello = Hello.newBuilder().setProtocol(1).setToken(token).build();
    stream.write(BotMessage.newBuilder().setHello(hello).build());

    Setup setup = null;
    Strategy strategy = null;
    try {
      for (RefereeMessage message; (message = stream.read()) != null; ) {
        if (message.hasGameStart()) {
          GameStart start = message.getGameStart();
          setup = start.hasSetup() ? start.getSetup() : setup;
          strategy = new Strategy(start.toBuilder().setSetup(setup).build());
        } else if (message.hasRequest()) {
          Request request = message.getRequest();
          int action = strategy.choose(request);
          Reply reply =
              Reply.newBuilder().setNumber(request.getNumber()).addActions(action).build();
          stream.write(BotMessage.newBuilder().setReply(reply).build());
        }
      }
    } catch (StatusException error) {
      Status.Code code = error.getStatus().getCode();
      boolean gone = code == Status.Code.UNAVAILABLE || code == Status.Code.CANCELLED;
      if (strategy == null || !gone) {
        throw error;
      }
    }
  }
}
