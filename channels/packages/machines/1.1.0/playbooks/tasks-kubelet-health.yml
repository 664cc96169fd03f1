# A Node stays Ready for most of a minute after its kubelet has died, so the kubelet itself is asked.
- name: Wait for the kubelet, whose log is in the journal
  ansible.builtin.uri:
    url: http://127.0.0.1:10248/healthz
    use_proxy: false
  register: kubelet_health
  until: kubelet_health is succeeded
  retries: "{{ health_retries | default(60) }}"
  delay: 2

# It answers before it has started its container manager, which is where many settings fail.
- name: Check that the kubelet stays up
  ansible.builtin.uri:
    url: http://127.0.0.1:10248/healthz
    use_proxy: false
  loop: "{{ range(health_checks | default(8)) | list }}"
  loop_control:
    pause: 2
