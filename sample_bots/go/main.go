// Connects to the referee and passes each request to the strategy in strategy.go.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "bot/hansav1"
)

func main() {
	log.SetFlags(0)
	address, token := os.Getenv("HANSA_ADDRESS"), os.Getenv("HANSA_TOKEN")
	if address == "" || token == "" {
		log.Fatal("Set HANSA_ADDRESS and HANSA_TOKEN as `hansa play external greedy greedy` prints them.")
	}
	if err := play(address, token); err != nil {
		log.Fatalf("Cannot play at %s: %v", address, err)
	}
}

// play answers requests, game after game, until the referee ends the stream.
func play(address, token string) error {
	connection, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(), // a local address must not go through a proxy
		grpc.WithDisableServiceConfig())
	if err != nil {
		return err
	}
	defer connection.Close()
	// With this, the large setup is sent again only if it changes.
	call := metadata.AppendToOutgoingContext(context.Background(), "hansa-keep-setup", "1")
	stream, err := pb.NewRefereeClient(connection).Play(call)
	if err != nil {
		return err
	}

	// If a send fails, the next Recv gives the reason.
	hello := &pb.Hello{Protocol: 1, Token: token}
	_ = stream.Send(&pb.BotMessage{Kind: &pb.BotMessage_Hello{Hello: hello}})

	var setup *pb.Setup
	var strategy *Strategy
	for {
		message, err := stream.Recv()
		refereeLeft := strategy != nil && status.Code(err) == codes.Unavailable
		if errors.Is(err, io.EOF) || refereeLeft {
			return nil
		} else if err != nil {
			return err
		}
		switch kind := message.Kind.(type) {
		case *pb.RefereeMessage_GameStart:
			if kind.GameStart.Setup != nil {
				setup = kind.GameStart.Setup
			}
			kind.GameStart.Setup = setup
			strategy = NewStrategy(kind.GameStart)
		case *pb.RefereeMessage_Request:
			action := strategy.Choose(kind.Request)
			reply := &pb.Reply{Number: kind.Request.Number, Actions: []uint32{action}}
			_ = stream.Send(&pb.BotMessage{Kind: &pb.BotMessage_Reply{Reply: reply}})
		}
	}
}
