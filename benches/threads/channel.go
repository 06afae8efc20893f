package main

import (
	"fmt"
	"os"
	"strconv"
)

func main() {
	room, _ := strconv.Atoi(os.Args[1])
	stream := make(chan int64, room)
	go func() {
		for n := int64(1); n <= 3000000; n++ {
			stream <- n
		}
		close(stream)
	}()
	var sum int64
	for n := range stream {
		sum += n
	}
	fmt.Println(sum)
}
